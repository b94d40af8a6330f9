package io.berth.itest.rig;

import static io.berth.itest.rig.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkEvent;
import org.osgi.service.log.LogEntry;
import org.osgi.service.log.LogLevel;
import org.osgi.service.log.LogReaderService;
import org.osgi.service.log.LoggerFactory;

/** Collects what any bundle tells the Log Service, what Berth logs through the JDK, and the framework's errors. */
public final class LogWatch {
    private static final String BERTH = "io.berth";

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final List<String> throughService = new CopyOnWriteArrayList<>();
    private final List<String> throughJdk = new CopyOnWriteArrayList<>();
    private final List<String> marks = new CopyOnWriteArrayList<>();
    private final Logger jdkLogger = Logger.getLogger(BERTH);
    private final Handler jdkHandler = new JdkHandler();
    private final LoggerFactory loggers;

    LogWatch(BundleContext context) {
        loggers = context.getService(context.getServiceReference(LoggerFactory.class));
        context.getService(context.getServiceReference(LogReaderService.class)).addLogListener(this::take);
        context.addFrameworkListener(event -> {
            if (event.getType() == FrameworkEvent.ERROR || event.getType() == FrameworkEvent.WARNING) {
                warnings.add(describe("the framework, on " + event.getBundle(), event.getThrowable()));
            }
        });
        jdkLogger.addHandler(jdkHandler);
    }

    /** Waits for a warning that has all these parts, and excuses that one alone. */
    public void expectWarning(String... parts) {
        await("a warning with " + List.of(parts))
                .untilAsserted(() -> assertThat(warnings).anyMatch(line -> hasAll(line, parts)));
        warnings.stream().filter(line -> hasAll(line, parts)).findFirst().ifPresent(warnings::remove);
    }

    /** Returns Berth's lines in the Log Service, each after its level. */
    public List<String> throughService() {
        flush();
        return List.copyOf(throughService);
    }

    /** Returns Berth's lines in the JDK's log, each after its level. */
    public List<String> throughJdk() {
        return List.copyOf(throughJdk);
    }

    /** Fails if a warning was not expected. */
    void close() {
        jdkLogger.removeHandler(jdkHandler);
        flush();
        assertThat(warnings).as("unexpected warnings").isEmpty();
    }

    /** Entries are delivered later, but in order. */
    private void flush() {
        String mark = UUID.randomUUID().toString();
        loggers.getLogger(LogWatch.class).audit(mark);
        await("the log to be delivered").until(() -> marks.contains(mark));
    }

    private void take(LogEntry entry) {
        LogLevel level = entry.getLogLevel();
        if (level == LogLevel.AUDIT) {
            marks.add(entry.getMessage());
        } else if (level == LogLevel.WARN || level == LogLevel.ERROR) {
            warnings.add(describe(entry.getMessage(), entry.getException()));
        }
        if (BERTH.equals(entry.getLoggerName())) {
            throughService.add(level + " " + entry.getMessage());
            System.out.println(level + " " + entry.getMessage());
        }
    }

    private static boolean hasAll(String line, String... parts) {
        return Stream.of(parts).allMatch(line::contains);
    }

    /** Text, because an exception would keep the classes on its stack from being collected. */
    private static String describe(String message, Throwable cause) {
        StringWriter text = new StringWriter().append(message);
        if (cause != null) {
            cause.printStackTrace(new PrintWriter(text.append('\n')));
        }
        return text.toString();
    }

    private final class JdkHandler extends Handler {
        @Override
        public void publish(LogRecord entry) {
            throughJdk.add(entry.getLevel() + " " + entry.getMessage());
            if (entry.getLevel().intValue() >= Level.WARNING.intValue()) {
                warnings.add(describe(entry.getMessage(), entry.getThrown()));
            }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
