package io.berth.impl.osgi;

import io.berth.api.BackendDeclaration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.osgi.framework.Constants;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Modified;

/**
 * One factory configuration, {@code io.berth.backend~<name>}. Its name sorts before {@link BerthComponent}'s, so at start
 * it is there for the first scan.
 */
@Component(configurationPid = BackendConfiguration.FACTORY_PID, configurationPolicy = ConfigurationPolicy.REQUIRE)
public final class BackendConfiguration implements BackendDeclaration {
    static final String FACTORY_PID = "io.berth.backend";

    private static final Pattern FILE_NAME =
            Pattern.compile("/" + Pattern.quote(FACTORY_PID) + "[-~]([^/]+)\\.(cfg|config|json)$");

    private volatile Map<String, Object> values;

    @Activate
    public BackendConfiguration(Map<String, Object> values) {
        this.values = Map.copyOf(values);
    }

    /** The service's properties change after this, and the declaration is then read again. */
    @Modified
    void reconfigure(Map<String, Object> changed) {
        values = Map.copyOf(changed);
    }

    /** A configuration with a generated PID has its name as a key, or in the name of Karaf's file for it. */
    @Override
    public String name() {
        String pid = pid();
        int tilde = pid.indexOf('~');
        if (tilde >= 0) {
            return pid.substring(tilde + 1);
        }
        Matcher file = FILE_NAME.matcher(
                values.getOrDefault("felix.fileinstall.filename", "").toString());
        return values.getOrDefault("name", file.find() ? file.group(1) : "")
                .toString()
                .strip();
    }

    @Override
    public Map<String, String> properties() {
        return values.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().toString()));
    }

    Map<String, Object> values() {
        return values;
    }

    String origin() {
        return "configuration " + pid();
    }

    private String pid() {
        return String.valueOf(values.get(Constants.SERVICE_PID));
    }
}
