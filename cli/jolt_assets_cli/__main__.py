from jolt_assets_cli.main import main

main()
