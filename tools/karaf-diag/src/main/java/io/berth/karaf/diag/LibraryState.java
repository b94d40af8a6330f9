package io.berth.karaf.diag;

import io.berth.api.BackendDeclaration;
import io.berth.api.BackendRuntime;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.karaf.bundle.core.BundleState;
import org.apache.karaf.bundle.core.BundleStateService;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleRevision;

/** Reports a bundle as failed if a backend that it declares is invalid, or has no library that works. */
record LibraryState(BackendRuntime runtime) implements BundleStateService {
    @Override
    public String getName() {
        return "Berth";
    }

    @Override
    public @Nullable String getDiag(Bundle bundle) {
        String failures = declaresBackends(bundle) ? failuresOf(bundle) : "";
        return failures.isEmpty() ? null : failures;
    }

    @Override
    public BundleState getState(Bundle bundle) {
        return getDiag(bundle) == null ? BundleState.Unknown : BundleState.Failure;
    }

    /** Karaf asks for every bundle, and the status is not cheap. */
    private static boolean declaresBackends(Bundle bundle) {
        BundleRevision revision = bundle.getState() == Bundle.ACTIVE || bundle.getState() == Bundle.STARTING
                ? bundle.adapt(BundleRevision.class)
                : null;
        return revision != null
                && (!revision.getDeclaredCapabilities(BackendDeclaration.NAMESPACE)
                                .isEmpty()
                        || Stream.ofNullable(bundle.getRegisteredServices())
                                .flatMap(Stream::of)
                                .flatMap(service -> Stream.of((String[]) service.getProperty(Constants.OBJECTCLASS)))
                                .anyMatch(BackendDeclaration.class.getName()::equals));
    }

    private String failuresOf(Bundle bundle) {
        return runtime.status().backends.stream()
                .filter(backend -> !backend.name.contains("@"))
                .flatMap(backend -> backend.versions.stream()
                        .filter(version -> version.bundle == bundle.getBundleId() && version.failure != null)
                        .map(version -> "%s %s: %s%n  see berth:why %1$s%n"
                                .formatted(backend.name, version.version, version.failure)))
                .collect(Collectors.joining());
    }
}
