import pytest

import simulator


@pytest.fixture(scope="session")
def replay():
    def replayed(strategies, synthetic=None, betting=None, **more):
        scenario = {"data": {"synthetic": {"seasons": 4} | (synthetic or {})}, "strategies": strategies, **more}
        scenario["betting"] = {"odds": "bet365"} | (betting or {})
        return (simulator.sweep if "sweep" in more else simulator.run)(scenario, cache=False)

    return replayed
