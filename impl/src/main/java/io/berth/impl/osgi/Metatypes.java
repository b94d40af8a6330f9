package io.berth.impl.osgi;

import io.berth.impl.declare.Settings;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;
import org.osgi.service.metatype.annotations.Option;

/** Describes the configurations to consoles. The values are read by {@code Settings} and {@code Declaration}. */
final class Metatypes {
    private Metatypes() {}

    @ObjectClassDefinition(
            name = "Berth",
            description = "Where native libraries are looked for, and how changes are taken.")
    @interface RuntimeSettings {
        @AttributeDefinition(description = "The install directories to watch, in search order.", required = false)
        String[] prefixes() default {"~/.local", "/usr/local"};

        @AttributeDefinition(description = "Prefixes to search before the others.", required = false)
        String[] prefixes_first() default {};

        @AttributeDefinition(description = "More layouts of drop-ins, such as lib/sh/libsh{name}.so.", required = false)
        String[] patterns() default {};

        @AttributeDefinition(description = "The only backends to start, with those that they need.", required = false)
        String[] only() default {};

        @AttributeDefinition(description = "Archives, URLs or source trees that yield more prefixes.", required = false)
        String[] sources() default {};

        @AttributeDefinition(
                description = "The directory for private copies. It must not be on a noexec mount.",
                required = false)
        String cache() default "";

        @AttributeDefinition(description = "How long changed files must be still before they load.", required = false)
        String settle() default Settings.DEFAULT_SETTLE;

        @AttributeDefinition(description = "How long a vanished file keeps serving.", required = false)
        String grace() default Settings.DEFAULT_GRACE;

        @AttributeDefinition(description = "How long a library may take to load in its probe.", required = false)
        String probe_timeout() default Settings.DEFAULT_PROBE_TIMEOUT;

        @AttributeDefinition(description = "How long after a swap an open lease is reported.", required = false)
        String lease_warning() default Settings.DEFAULT_LEASE_WARNING;

        @AttributeDefinition(description = "How often a backend without devices is asked again.", required = false)
        String devices_poll() default Settings.DEFAULT_DEVICES_POLL;

        @AttributeDefinition(
                description = "Whether files that any user may replace are refused or loaded.",
                required = false,
                options = {@Option(value = "private"), @Option(value = "any")})
        String trust() default "private";
    }

    @ObjectClassDefinition(name = "Berth backend", description = "Declares a backend.")
    @interface Backend {
        @AttributeDefinition(description = "The backend's name, if the PID does not end in ~name.", required = false)
        String name() default "";

        @AttributeDefinition(description = "Base names, file names or paths, in order of preference.", required = false)
        String[] library() default {};

        @AttributeDefinition(description = "Symbols that a candidate must export.", required = false)
        String[] symbols() default {};

        @AttributeDefinition(description = "Whether it is normal for the library to be absent.", required = false)
        boolean optional() default false;

        @AttributeDefinition(description = "Dependencies to take from the process, and not to copy.", required = false)
        String[] shared() default {};

        @AttributeDefinition(description = "A function to run when a generation has been mapped.", required = false)
        String init() default "";

        @AttributeDefinition(description = "A function to run when a generation retires.", required = false)
        String fini() default "";

        @AttributeDefinition(
                description = "When the library is mapped.",
                required = false,
                options = {@Option(value = "eager"), @Option(value = "lazy")})
        String load() default "eager";

        @AttributeDefinition(
                description = "Whether an upgrade waits for berth:reload.",
                required = false,
                options = {@Option(value = "auto"), @Option(value = "manual")})
        String swap() default "auto";

        @AttributeDefinition(
                description = "Whether a retired generation is unmapped.",
                required = false,
                options = {@Option(value = "auto"), @Option(value = "always"), @Option(value = "never")})
        String unload() default "auto";

        @AttributeDefinition(description = "The SHA-256 of the only content that may load.", required = false)
        String sha256() default "";

        @AttributeDefinition(
                description = "Environment variables that list more prefixes or directories to search.",
                required = false)
        String[] variables() default {};

        @AttributeDefinition(
                description = "Makes the name an alias for the first active one of these backends.",
                required = false)
        String[] backends() default {};

        @AttributeDefinition(description = "The backend that this library is a plug-in of.", required = false)
        String host() default "";

        @AttributeDefinition(
                description = "Archives, URLs or source trees that yield prefixes for this backend alone.",
                required = false)
        String[] sources() default {};

        @AttributeDefinition(
                description = "Its default download, used when sources holds a bare url://.",
                required = false)
        String url() default "";

        @AttributeDefinition(
                description = "Whether the library runs in the container or in a process of its own.",
                required = false,
                options = {@Option(value = "none"), @Option(value = "process")})
        String isolation() default "none";

        @AttributeDefinition(
                description = "NAME=VALUE for each variable to add to an isolated process.",
                required = false)
        String[] environment() default {};

        @AttributeDefinition(
                description = "The stack size for calls in an isolated process, such as 16m.",
                required = false)
        String stack() default "";

        @AttributeDefinition(
                description = "How long a call into an isolated process may take. Empty for no limit.",
                required = false)
        String call_timeout() default "";

        @AttributeDefinition(
                description = "How long a call waits for an isolated process that is being restarted.",
                required = false)
        String restart_wait() default "";
    }
}
