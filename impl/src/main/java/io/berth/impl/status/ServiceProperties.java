package io.berth.impl.status;

import io.berth.api.BackendProvider;
import io.berth.api.op.Catalogue;
import io.berth.api.op.Device;
import io.berth.api.op.OpSpec;
import io.berth.impl.find.Plan;
import io.berth.impl.kind.Served;
import io.berth.impl.os.LibraryName;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.framework.Version;

/** What a generation's service says of it. */
public final class ServiceProperties {
    private static final String RANKING = "service.ranking";

    private ServiceProperties() {}

    /** An alias has its own declaration's. A library that has none is published at the version that it stands in for. */
    public static Optional<Version> versionOf(Served served, Plan plan) {
        return plan.isAlias() ? plan.version() : served.version().or(plan::version);
    }

    public static Map<String, Object> of(Served served, Optional<Version> declared) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                BackendProvider.NAME, served.name(),
                BackendProvider.GENERATION, served.generation().number(),
                BackendProvider.LIBRARY, served.build().library().toString()));
        declared.ifPresent(version -> properties.put(BackendProvider.DECLARED_VERSION, version));
        served.key().range().ifPresent(range -> properties.put(BackendProvider.RANGE, range.text()));
        Catalogue catalogue = served.code().catalogue();
        if (catalogue != null) {
            properties.put(RANKING, catalogue.score());
            properties.put(BackendProvider.ABI, catalogue.abi());
            properties.put(
                    BackendProvider.DEVICES,
                    catalogue.devices().stream().map(Device::toString).toArray(String[]::new));
            properties.put(
                    BackendProvider.OPS,
                    catalogue.ops().stream().map(OpSpec::name).toArray(String[]::new));
        }
        Stream<String> ofFile = Stream.concat(
                        Stream.of(String.valueOf(served.build().library().getFileName())),
                        Stream.ofNullable(served.build().staged().tree().soname()))
                .map(LibraryName::parse)
                .flatMap(Optional::stream)
                .map(LibraryName::version);
        Stream.concat(Stream.ofNullable(catalogue).map(Catalogue::version), ofFile)
                .filter(version -> !version.isEmpty())
                .findFirst()
                .ifPresent(version -> properties.put(BackendProvider.VERSION, version));
        return properties;
    }
}
