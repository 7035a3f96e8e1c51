from driftsim.cli.main import app

app(prog_name="driftsim")
