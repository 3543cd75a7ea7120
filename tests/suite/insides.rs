//! A test that lives in the crate, since it needs its private parts.

#[test]
fn a_pairing_of_any_size_is_unpacked_as_it_was() {
    puzlang::self_tests::a_pairing_of_any_size_is_unpacked_as_it_was();
}
