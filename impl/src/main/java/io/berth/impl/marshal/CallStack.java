package io.berth.impl.marshal;

import java.util.function.Predicate;

/** Tells where the current thread is. Only rare paths ask, so they walk the stack, and calls keep no thread state. */
public final class CallStack {
    private CallStack() {}

    public static boolean isInCallback() {
        return has(Trampoline.class.getName()::equals);
    }

    static boolean isInBoundCall() {
        return has(name -> name.endsWith(BindingClass.SUFFIX));
    }

    private static boolean has(Predicate<String> className) {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName).anyMatch(className));
    }
}
