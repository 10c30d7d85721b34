from arcade.cli import main

main()
