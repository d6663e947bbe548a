from sumtone.cli.app import main

main()
