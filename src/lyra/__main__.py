from lyra.cli import main

main()
