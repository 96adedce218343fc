from pytest_pxbench.judging.page_outline import changes, outline, untold

ROW = "  - listitem [ref=e9]:\n" + "".join(f"    - generic [ref=e{n}]: Cell {n}\n" for n in range(7))


def test_boxes_and_repeated_words_go_and_long_lists_fold():
    tree = '- generic [ref=e1]:\n  - button "Add task" [ref=e2] [cursor=pointer]:\n    - text: Add\n- list:\n' + ROW * 9
    lines = outline(tree, whole=False)
    row = " listitem: " + " · ".join(f"Cell {n}" for n in range(7))
    assert lines[:2] == ['button "Add task" [ref=e2]', "list"]
    assert (lines.count(row), " … 7 more rows" in lines) == (2, True)
    assert outline(tree, whole=True).count(row) == 9


def test_a_new_line_shows_even_where_the_page_already_had_its_like():
    before = ["Urgent", "button Save", "Saving"]
    after = ["Urgent", "button Save", "dialog:", " Urgent"]
    assert changes(before, after) == ["dialog:", " Urgent", "Gone, 1 lines: Saving"]


def test_what_appeared_is_named_unless_the_tree_tells_it():
    row = "A row of many words " * 5
    appeared = ["Saved “Fires”", "Saving", "Copied", row]
    assert untold(appeared, "status: Saved “Fires”\nGone, 1 lines: Saving", f"Copied {row}") == ("Saving", "Copied")
