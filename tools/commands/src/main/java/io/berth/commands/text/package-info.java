/** Numbers and paths as people type and read them. */
@NullMarked
package io.berth.commands.text;

import org.jspecify.annotations.NullMarked;
