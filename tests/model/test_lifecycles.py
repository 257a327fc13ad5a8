import itertools

from tests.core.office import Office


def test_a_call_can_take_a_case_only_where_the_model_says():
    routes = {
        "submitted": ([], {"approved", "refused", "withdrawn"}),
        "approved": (["approved"], {"suspended", "withdrawn", "closed"}),
        "suspended": (["approved", "suspended"], {"approved", "withdrawn"}),
        "refused": (["refused"], set()),
        "withdrawn": (["withdrawn"], set()),
        "closed": (["approved", "closed"], set()),
    }
    office = Office()
    for (source, (route, onward)), dest in itertools.product(routes.items(), routes):
        office.open(case_id := f"{source} {dest}", approve=False)
        for status in route:
            office.ok("set_case", role="chief", case_id=case_id, status=status)
        reply = office.call("set_case", role="chief", case_id=case_id, status=dest)
        assert (None if reply["ok"] else reply["error"]["code"]) == (None if dest in onward else "bad_transition")


def test_a_status_is_never_taken_for_the_name_of_a_function():
    office = Office(lifecycles={"case": {"transitions": [{"from": "approved", "to": "os.abort"}]}})
    assert office.ok("set_case", role="chief", case_id="C-1", status="os.abort")["status"] == "os.abort"
