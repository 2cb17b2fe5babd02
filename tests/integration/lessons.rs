//! `warhive story`, and an MP4 with no ffmpeg. `web/tests/lesson.test.js` plays a lesson.

use crate::{sandbox::Sandbox, support::assert_mentions};

#[test]
fn a_lesson_keeps_names_and_briefings_as_text() {
    let (sandbox, attack) = (Sandbox::new(), "</script><img src=x>");
    let settings = ["name", "briefing", "defenders.name", "defenders.general"]
        .map(|it| format!("--set '{it}=\"{attack}\"'"));
    sandbox.run(&format!("story pitched {} --out p.html", settings.join(" ")));
    let page = sandbox.read("p.html");
    assert!(!page.contains("<img") && page.matches("</script>").count() == 3);
    assert_mentions(&page, &["&lt;/script&gt;&lt;img src=x&gt;", "\\u003c/script>"]);
    sandbox.refuses("story pitched --out p.svg", "must end in .html");
}

#[test]
fn a_what_if_has_both_versions_and_their_odds() {
    let sandbox = Sandbox::new();
    let text = r#"(opening: Pitched, defenders: (units: [(role: Militia, count: 12)]), aggressors: (units: [(role: Militia, count: 2)]),
        what_ifs: { more: (title: "More come", set: { "aggressors.units.0.count": 60 }) })"#;
    sandbox.write("w.ron", text);
    sandbox.run("story w.ron --what-if more --odds 4 --out w.html");
    let page = sandbox.read("w.html");
    let odds =
        ["defenders win 4 and the aggressors win 0", "defenders win 0 and the aggressors win 4"];
    assert_mentions(&page, &["As written", "What if: More come"]);
    assert!(page.find(odds[0]).is_some_and(|first| Some(first) < page.find(odds[1])));
}

#[cfg(feature = "window")]
#[test]
fn with_no_ffmpeg_a_film_is_refused_before_the_battle_and_says_how_to_get_it() {
    let sandbox = Sandbox::new();
    let output = sandbox.command("record horde --out a.mp4").env("PATH", "").output().unwrap();
    assert_mentions(
        &String::from_utf8_lossy(&output.stderr),
        &["needs ffmpeg", "apt install ffmpeg"],
    );
    assert!(!output.status.success() && !sandbox.0.path().join("a.mp4").exists());
}
