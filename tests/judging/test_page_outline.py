from pytest_pxbench.judging.page_outline import changes, outline, outline_of_window, untold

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


def test_the_window_holds_what_is_fixed_inside_it_and_nothing_else():
    snapshot = """- main [box=0,-500,1280,3000]:
  - heading "Gone by" [level=1] [box=0,-500,100,30]
  - paragraph [box=0,-400,100,30]: Also gone by
  - link "Here" [ref=e2] [box=0,20,100,30]:
    - /url: /hidden-address
  - button "Off to the side" [ref=e3] [box=-300,20,100,30]
  - region "Far down" [box=0,2000,100,30]:
    - text: Unseen words
    - button "Fixed" [ref=e4] [box=0,700,100,30]
    - button "Not fixed" [ref=e5] [box=0,2000,100,30]"""
    assert outline_of_window(snapshot, 1280, 800) == [
        "main",
        ' link "Here" [ref=e2]',
        ' region "Far down": button "Fixed" [ref=e4]',
        "There is more above.",
        "There is more below.",
    ]
