package io.berth.clients.attach;

import io.berth.jna.Jna;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.osgi.framework.wiring.BundleWiring;

/**
 * One class loader of a client, from its first rewritten class until the framework discards it. Its monitor is held while it
 * loads a library.
 */
public final class ClientLoader {
    /** A library as the client has named it. */
    public record Asked(String library, boolean throughJna) {}

    private final BundleWiring wiring;
    private final ClassLoader loader;
    private final Set<String> woven = ConcurrentHashMap.newKeySet();
    private final Set<Jna> jnas = ConcurrentHashMap.newKeySet();
    private final List<Attachment> attachments = new CopyOnWriteArrayList<>();
    private final Map<String, String> bypasses = new ConcurrentHashMap<>();
    private final Map<Asked, Optional<Attachment>> answers = new ConcurrentHashMap<>();

    ClientLoader(BundleWiring wiring, ClassLoader loader) {
        this.wiring = wiring;
        this.loader = loader;
    }

    public BundleWiring wiring() {
        return wiring;
    }

    public ClassLoader loader() {
        return loader;
    }

    public String name() {
        return wiring.getRevision().getSymbolicName();
    }

    /** Returns the names of its classes that have been rewritten. */
    public Set<String> woven() {
        return woven;
    }

    /** Returns the copies of JNA that it has used, for any library. */
    public Set<Jna> jnas() {
        return jnas;
    }

    public List<Attachment> attachments() {
        return attachments;
    }

    public List<Attachment> attachmentsTo(String backend) {
        return attachments.stream()
                .filter(each -> each.backend().equals(backend))
                .toList();
    }

    /** Returns, by backend, why it had to load a library without Berth. */
    public Map<String, String> bypasses() {
        return bypasses;
    }

    /** Returns what it has been given, which never changes. Nothing stands for a library that is no backend's. */
    public Map<Asked, Optional<Attachment>> answers() {
        return answers;
    }
}
