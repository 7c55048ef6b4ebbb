pub(crate) fn count_step() {}
