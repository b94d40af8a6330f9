/** The dynamic loader, and what this process has mapped and hooked. The probe runs these classes too. */
@NullMarked
package io.berth.impl.process;

import org.jspecify.annotations.NullMarked;
