//! Flags that several commands share.

use crate::c4;

#[test]
fn a_spelling_that_was_removed_names_the_new_one() {
    for (line, advice) in [
        ("solve --memory 1GB 4453", "--table-size"),
        ("review --memory=1GB 4453", "--table-size"),
        ("match left right --move-time 0", "--move-time none"),
        ("check left --move-time 0s", "--move-time none"),
        ("agent left --move-time 0.0", "--move-time none"),
    ] {
        let refused = c4(line).assert().code(2);
        let error = String::from_utf8_lossy(&refused.get_output().stderr);
        assert!(error.contains(advice), "{line}: {error}");
    }
}
