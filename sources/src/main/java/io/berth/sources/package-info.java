/** The service that installs sources, and keeps cached prefixes up to date with them. */
@NullMarked
package io.berth.sources;

import org.jspecify.annotations.NullMarked;
