from gatekit.cli.main import main

main()
