//! A library for Rust.java and rust.c.
use std::cell::RefCell;
use std::collections::HashSet;
use std::ffi::{c_char, CStr};
use std::{panic, thread};

#[repr(C)]
pub struct Table {
    distinct: unsafe extern "C" fn(*const c_char) -> i32,
    apply_on_a_thread: extern "C" fn(extern "C" fn(i32) -> i32, i32) -> i32,
    catches_panic: extern "C" fn() -> i32,
}

thread_local! {
    // Its destructor runs when the caller's thread ends, which may be long after an upgrade.
    static SEEN: RefCell<HashSet<String>> = RefCell::default();
}

unsafe extern "C" fn distinct(text: *const c_char) -> i32 {
    SEEN.with_borrow_mut(|seen| {
        seen.clear();
        seen.extend(CStr::from_ptr(text).to_string_lossy().split(' ').map(String::from));
        seen.len() as i32
    })
}

extern "C" fn apply_on_a_thread(step: extern "C" fn(i32) -> i32, value: i32) -> i32 {
    thread::spawn(move || step(value)).join().unwrap()
}

extern "C" fn catches_panic() -> i32 {
    panic::catch_unwind(|| panic::resume_unwind(Box::new(()))).is_err().into()
}

#[no_mangle]
pub extern "C" fn words() -> &'static Table {
    &Table { distinct, apply_on_a_thread, catches_panic }
}
