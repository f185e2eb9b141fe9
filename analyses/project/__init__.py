"""`shaderfacts.toml`: how a team's shaders are built and checked."""

FILE_NAME = "shaderfacts.toml"
