from riskboard.cli import main

main()
