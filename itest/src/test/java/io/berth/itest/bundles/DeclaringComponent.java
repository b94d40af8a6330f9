package io.berth.itest.bundles;

import io.berth.api.BackendDeclaration;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** Declares a backend by a service. */
@Component
public final class DeclaringComponent implements BackendDeclaration {
    @Override
    public String name() {
        return "demo";
    }

    @Override
    public Map<String, String> properties() {
        return Map.of("symbols", "answer");
    }
}
