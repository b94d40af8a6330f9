/** Unit tests of consumers, with no native library and no framework. Start at {@link io.berth.testkit.FakeBackend}. */
@NullMarked
package io.berth.testkit;

import org.jspecify.annotations.NullMarked;
