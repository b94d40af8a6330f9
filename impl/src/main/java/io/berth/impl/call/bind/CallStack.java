package io.berth.impl.call.bind;

import java.util.function.Predicate;

/** Tells where the current thread is. Only rare paths ask, so they walk the stack, and calls keep no thread state. */
public final class CallStack {
    private CallStack() {}

    public static boolean isInCallback() {
        return count(Trampoline.class.getName()::equals) > 0;
    }

    /** Returns how many bound calls are under way on this thread. */
    static long boundCallDepth() {
        return count(name -> name.contains(BindingClass.MARK));
    }

    private static long count(Predicate<String> className) {
        return StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES)
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .filter(className)
                        .count());
    }
}
