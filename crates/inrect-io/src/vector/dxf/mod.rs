pub(crate) fn starts_like_it(_: &str) -> bool {
    false
}

pub(super) fn open(_: &crate::Source, _: super::Request) -> crate::Result<super::Layer> {
    Err(crate::Error::new("this format is not read yet"))
}

pub(super) fn create(_: &crate::output::Draft, _: &super::Schema) -> crate::Result<Box<dyn super::Writer>> {
    Err(crate::Error::new("this format is not written yet"))
}
