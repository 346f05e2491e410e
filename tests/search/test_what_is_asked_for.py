import pytest

import graphit

KB = """
tables:
  - name: loans
    primary_key: [loan_id]
    columns:
      - {name: loan_id}
      - {name: borrower_id}
      - {name: approved}
      - {name: approved_at, type: timestamp}
      - {name: approved_by}
      - {name: approved_reason}
      - {name: purchase_order}
      - {name: branch}
      - {name: opening_date, type: date}
      - {name: principal}
      - {name: loan_amount_repaid}
      - {name: last_state_change_repaid_at}
      - {name: early_repayment_fee_waived}
  - name: suppliers
    columns: [{name: supplier_id}, {name: supplier_name}, {name: birth_date}, {name: branch}]
  - {name: a, columns: [{name: late_fee}]}
  - {name: b, columns: [{name: late_fee}]}
  - {name: c, columns: [{name: late_fee}]}
  - {name: d, columns: [{name: late_fee}]}
  - {name: e, columns: [{name: late_fee}, {name: late_fee_waiver}]}
metrics:
  - {name: loan_count, sql: COUNT(loans.loan_id)}
  - {name: default_count, sql: COUNT(loans.approved)}
  - {name: default_rate, sql: default_count / loan_count}
  - {name: gross_interest, sql: SUM(loans.principal) * 2}
  - {name: net_interest, sql: SUM(loans.principal)}
"""


@pytest.fixture
def kb(make_kb):
    return make_kb(KB)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("when was it approved", "approved_at"),
        ("when was the loan repaid", "last_state_change_repaid_at"),
        ("who approved it", "approved_by"),
        ("why was it approved", "approved_reason"),
        ("# of loans", "loan_count"),
        ("% of defaults", "default_rate"),
        ("default %", "default_rate"),
        ("vendors", "suppliers"),
        ("vendor code", "supplier_id"),
        ("vendor title", "supplier_name"),
        ("net interest by opening date", "net_interest"),
        ("PO", "purchase_order"),
        ("DOB", "birth_date"),
    ],
)
def test_the_first_guess_is_the_sort_of_thing_that_is_asked_for(kb, text, meant):
    first = kb.where(text)[0]
    assert (first.name, first.matched_by) == (meant, "fuzzy")


def test_who_is_asks_for_the_name_itself(kb):
    assert [match.id for match in kb.where("who are our suppliers?", exact=True)] == [
        "table:suppliers"
    ]


def test_two_initials_inside_a_long_name_are_chance(kb):
    assert kb.where("FW") == []


@pytest.mark.parametrize(
    ("text", "meant"), [("margin", "profit"), ("headcount", "employee"), ("branch", "store")]
)
def test_words_of_business_stand_for_one_another(make_kb, text, meant):
    kb = make_kb("topics: [{name: profit}, {name: employee}, {name: store}, {name: edge}]")
    assert meant in [match.name for match in kb.where(text)]


def test_what_has_the_word_is_not_crowded_out_by_its_relatives(make_kb):
    others = "".join(f", {{name: medical_admission_{n}}}" for n in range(120))
    kb = make_kb(f"tables: [{{name: t, columns: [{{name: attending_provider}}{others}]}}]")
    assert kb.where("the attending doctor")[0].name == "attending_provider"


def test_a_name_that_only_a_column_has_leads_on_to_search(cli, make_kb):
    kb = make_kb("tables: [{name: patient}, {name: report, columns: [{name: patients}]}]")
    assert "graphit search patients" in cli("where", "patients", kb=kb).out
    assert "graphit search" not in cli("where", "report.patients", kb=kb).out
    assert "graphit search" not in cli("where", "report", kb=kb).out


def test_many_entries_of_one_name_take_a_line_each(cli, make_kb):
    tables = ", ".join(f"{{name: t{n}, columns: [{{name: fee}}]}}" for n in range(12))
    out = cli("where", "fee", kb=make_kb(f"tables: [{tables}]")).out
    assert out.count("Defined") == 1 and "And 11 more:" in out
    assert all(f"t{n}.fee" in out for n in range(12))


def test_one_word_of_a_name_does_not_stand_for_two(kb):
    whys = {hit.name: hit.why for hit in kb.search("gross interest earned")}
    assert whys["net_interest"].count("`interest`") == 1


def test_copies_of_a_column_leave_room_for_another_guess(kb):
    assert "late_fee_waiver" in [match.name for match in kb.where("fee late")]
    assert [match.name for match in kb.where("late_fee")] == ["late_fee"] * 5


def test_a_question_for_a_list_is_answered_with_that_kind(cli, kb):
    assert {hit.name for hit in kb.search("what metrics are there?")[:5]} == {
        node.name for node in kb.nodes("metric")
    }
    out = cli("where", "what metrics are there?", kb=kb).out
    assert "graphit list metric" in out and "add synonym" not in out


@pytest.mark.parametrize("text", ["when was it approved", "how long is a loan"])
def test_the_words_that_are_taught_keep_what_was_asked(cli, kb, text):
    assert f"add synonym '{text}'" in cli("where", text, kb=kb).out


def test_with_meaning_too(kb, with_model):
    asked = graphit.open(kb.root)
    assert asked.where("when was it approved")[0].name == "approved_at"
    assert asked.where("vendors")[0].name == "suppliers"


def test_a_word_that_can_stand_in_comes_before_one_that_only_goes_with_it(make_kb):
    kb = make_kb("tables: [{name: sales}, {name: customers}]", "shop")
    assert kb.where("buyers")[0].name == "customers"
