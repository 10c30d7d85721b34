"""One disposable container for each helper. Only `backend` may be imported without loading the docker package."""
