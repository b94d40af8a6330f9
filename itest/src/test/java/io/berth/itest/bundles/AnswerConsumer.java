package io.berth.itest.bundles;

import io.berth.api.BackendProvider;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Binds a private interface through a static reference, and calls it at both ends of its life. */
@Component(immediate = true)
public final class AnswerConsumer implements IntSupplier {
    private interface Answers {
        int answer();
    }

    private final Answers answers;
    private final Consumer<String> journal;

    @Activate
    public AnswerConsumer(
            @Reference(target = "(name=demo)") BackendProvider provider, @Reference Consumer<String> journal) {
        this.journal = journal;
        answers = provider.bind(Answers.class);
        journal.accept("activated with " + answers.answer());
    }

    @Override
    public int getAsInt() {
        return answers.answer();
    }

    @Deactivate
    void deactivate() {
        journal.accept("deactivated with " + answers.answer());
    }
}
