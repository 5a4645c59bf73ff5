pub(super) fn read(_: &crate::Source, _: super::Request) -> crate::Result<super::Grid> {
    Err(crate::Error::new("this format is not read yet"))
}

pub(crate) fn starts_like_it(_: &str) -> bool {
    false
}
