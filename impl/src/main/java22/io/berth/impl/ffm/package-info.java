/** The linker that runs on the JDK's foreign function API, from Java 22. */
@NullMarked
package io.berth.impl.ffm;

import org.jspecify.annotations.NullMarked;
