"""The route that grades a class's guess at the next move."""

from litestar import post

from arcade.review.quiz import GradedGuess, Guess
from arcade.runs.runtime import Runtime


@post("/api/runs/{run_id:str}/guess", summary="Grade another move from an event of a finished run", status_code=200)
async def guess_move(run_id: str, data: Guess, runtime: Runtime) -> GradedGuess:
    return await runtime.reviews.guess(run_id, data)


ROUTES = [guess_move]
