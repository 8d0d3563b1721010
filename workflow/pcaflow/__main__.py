from pcaflow.cli import main

main()
