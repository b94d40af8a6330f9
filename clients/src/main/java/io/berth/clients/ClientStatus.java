package io.berth.clients;

import io.berth.api.client.PrivateCopy;
import io.berth.api.dto.ClientDTO;
import io.berth.api.dto.ClientDTO.State;
import io.berth.clients.attach.Attachment;
import io.berth.clients.attach.ClientLoader;
import io.berth.clients.attach.ClientLoaders;
import io.berth.clients.bundle.ClientBundle;
import io.berth.clients.bundle.ClientBundles;
import io.berth.clients.jni.Stub;
import io.berth.clients.weave.ClassSummary;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/** Tells what a client runs on, and what to do about it. */
record ClientStatus(ClientBundles bundles, ClientLoaders loaders) {
    List<ClientDTO> of(String backend, String client, Optional<PrivateCopy> active) {
        List<ClientDTO> all = bundles.installed(client)
                .map(bundle -> of(backend, bundle, active))
                .toList();
        List<ClientDTO> told = all.isEmpty() ? List.of(dto(client, State.ABSENT, "is not installed")) : all;
        told.get(0).staleLoaders = loaders.countStale(backend, client);
        return told;
    }

    ClientDTO of(String backend, Bundle bundle, Optional<PrivateCopy> active) {
        String name = bundle.getSymbolicName();
        List<ClientLoader> own = loaders.of(bundle);
        List<Attachment> attachments = own.stream()
                .flatMap(each -> each.attachmentsTo(backend).stream())
                .toList();
        Optional<Attachment> outdated = attachments.stream()
                .filter(each -> !active.map(PrivateCopy::content)
                        .equals(Optional.of(each.pin().copy().content())))
                .findFirst();
        if (!attachments.isEmpty()) {
            Attachment told = outdated.orElse(attachments.get(0));
            ClientDTO dto = outdated.isEmpty()
                    ? dto(name, State.CURRENT, current(told))
                    : dto(name, State.OUTDATED, active.isEmpty() ? withdrawn(told) : outdated(backend, told));
            dto.generation = told.pin().generation();
            return dto;
        }
        String cure = "; " + (active.isEmpty() ? "once it is active, " : "") + "run berth:reload " + backend
                + ", which refreshes that bundle";
        Optional<String> bypass = own.stream()
                .flatMap(each -> Stream.ofNullable(each.bypasses().get(backend)))
                .findFirst();
        if (bypass.isPresent()) {
            return dto(name, State.UNMANAGED, "has loaded its library without Berth, because " + bypass.get() + cure);
        }
        return definedTooEarly(bundle)
                .map(type -> dto(
                        name,
                        State.UNMANAGED,
                        "loads its library without Berth, because " + type
                                + " was in use before Berth had started or knew this client" + cure))
                .orElseGet(() -> dto(name, State.WAITING, waiting(own)));
    }

    private static String current(Attachment attachment) {
        return "runs on generation " + attachment.pin().generation()
                + (attachment.follows() ? ", and follows each swap" : "");
    }

    private static String withdrawn(Attachment attachment) {
        return "keeps generation " + attachment.pin().generation() + ", which has been withdrawn";
    }

    static String outdated(String backend, Attachment attachment) {
        return "stays on generation " + attachment.pin().generation() + "; run berth:reload " + backend
                + ", which refreshes that bundle onto the active one";
    }

    private static String waiting(List<ClientLoader> own) {
        List<String> others = own.stream()
                .flatMap(each -> each.answers().entrySet().stream())
                .filter(answer -> answer.getValue().isEmpty())
                .map(answer -> answer.getKey().library())
                .distinct()
                .sorted()
                .toList();
        return "has not loaded it yet"
                + (others.isEmpty()
                        ? ""
                        : "; it has asked for " + String.join(", ", others)
                                + ", and if that is this library, add that name to 'library' and refresh the bundle");
    }

    /** Returns a class that loads a library, and that was defined without being rewritten. */
    private Optional<String> definedTooEarly(Bundle bundle) {
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        ClassLoader loader = wiring == null ? null : wiring.getClassLoader();
        if (loader == null || !Stub.isLoaded()) {
            return Optional.empty();
        }
        return bundles.of(bundle).map(ClientBundle::classes).orElse(List.of()).stream()
                .filter(ClassSummary::loadsALibrary)
                .map(ClassSummary::name)
                .filter(type -> Stub.findLoaded(loader, type) != null
                        && loaders.of(loader)
                                .filter(known -> known.woven().contains(type))
                                .isEmpty())
                .findFirst();
    }

    private static ClientDTO dto(String name, State state, String detail) {
        ClientDTO dto = new ClientDTO();
        dto.name = name;
        dto.state = state;
        dto.detail = detail;
        return dto;
    }
}
