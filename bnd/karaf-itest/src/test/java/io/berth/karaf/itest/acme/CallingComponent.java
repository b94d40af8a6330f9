package io.berth.karaf.itest.acme;

import io.berth.api.BackendProvider;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** The same for Declarative Services. */
@Component(service = {})
public final class CallingComponent {
    private final Caller caller;

    @Activate
    public CallingComponent(@Reference(target = "(name=solver)") BackendProvider provider) {
        caller = new Caller(provider);
    }

    @Deactivate
    void stop() throws InterruptedException {
        caller.stop();
    }
}
