pub(super) fn read(_: &crate::Source, _: super::Request) -> crate::Result<super::Grid> {
    Err(crate::Error::new("this format is not read yet"))
}

pub(super) fn crop(
    _: &crate::Source,
    _: super::Request,
    _: inrect::grid::Rect,
    _: &crate::output::Draft,
) -> crate::Result<()> {
    Err(crate::Error::new("this format is not cropped yet"))
}
