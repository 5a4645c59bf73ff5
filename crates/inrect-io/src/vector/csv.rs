pub(crate) fn starts_like_it(_: &str) -> bool {
    false
}
