from enlaza.cli import main

main()
