def test_a_reworded_question_outlasts_other_tabs_and_reaches_the_report(visitors):
    app = visitors("?sample=play_tennis")
    app.tab("Export")
    app.click("Reword the questions")
    app.type("Outlook", "How does the sky look?")
    app.tab("Tree")
    app.tab("Export")
    assert b'"question":"How does the sky look?"' in app.download("Download the report")
