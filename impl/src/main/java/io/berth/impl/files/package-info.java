/** Permissions and change times, as each platform's file system has them. */
@NullMarked
package io.berth.impl.files;

import org.jspecify.annotations.NullMarked;
