package io.berth.impl.status;

import io.berth.impl.find.Candidate;
import io.berth.impl.find.Plan;
import io.berth.impl.kind.Attempt;
import io.berth.impl.kind.Served;
import io.berth.impl.support.Refusal;
import java.util.List;
import java.util.Optional;

/** Where one backend stands now. Its past is in its journal. Any thread may ask. */
public interface BackendState {
    /** Why an alias does not stand for a backend that it would prefer. It was refused if it is active all the same. */
    record PassedOver(String cause, boolean refused) {}

    String name();

    Plan plan();

    Journal journal();

    Optional<Served> active();

    /** Returns the candidate that the active generation stands for. */
    Optional<Candidate> serving();

    Optional<Attempt> attempt(Candidate candidate);

    /** Returns the backends that an alias would prefer, in order. */
    List<PassedOver> passedOver();

    /** Returns why the active generation serves only for want of another. */
    Optional<Refusal> instability();

    /** Tells whether the setting {@code only} keeps it from serving. */
    boolean isLeftOut();
}
