import pytest


@pytest.fixture
def publish(cli, postgres):
    def run(kb, *arguments, org="acme", to=postgres):
        outcome = cli("publish", to.url, "--org", org, "--json", *arguments, kb=kb)
        assert outcome.status == 0, outcome.err
        return outcome.json

    return run


@pytest.fixture
def ask(cli, postgres):
    """A command on the catalog, with no files."""

    def run(*arguments, org="acme", of=postgres):
        return cli(*arguments, "--kb", of.url, "--org", org)

    return run
