package io.berth.itest.bundles;

import io.berth.api.annotation.ProvideBackend;

/** Declares checks with every character that a manifest gives a meaning. */
@ProvideBackend(
        name = "demo",
        library = {"wrong", "right"},
        check = {
            "meaning: 'int answer()' => 42",
            "\"char* same(char*, int*);\" 'a, \"b\"; c=d:e \\ f\\,g' [1,2] => a, \"b\"; c=d:e \\ f\\,g"
        })
public interface CheckedBackend {}
