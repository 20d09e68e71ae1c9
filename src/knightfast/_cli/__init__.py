"""The command. Each module here declares the arguments of some subcommands, and runs them."""
