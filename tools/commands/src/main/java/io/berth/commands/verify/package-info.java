/** The conformance check for backends of {@code berth.h}. It uses nothing but the public API. */
@NullMarked
package io.berth.commands.verify;

import org.jspecify.annotations.NullMarked;
