# Enough of a workflow to audit connection-log.csv, an export from a fictional works system.
gatekit: 1
workflow: connection-log
title: New commercial connections, as the works system records them
timezone: Europe/London

conditions:
  site_safety: {title: Site safety certificate}
  easement: {title: Signed easement agreement}
  inspection: {title: Final inspection}

actions:
  install: {title: Install the connection, requires: [site_safety, easement]}
  energise: {title: Energise the connection, requires: [install, inspection]}

log:
  activities:
    Safety certificate accepted: {clears: site_safety}
    Safety certificate withdrawn: {reopens: site_safety}
    Easement signed: {clears: easement}
    Easement waived: {clears: easement}
    Inspection passed: {clears: inspection}
    # The crews' timesheets have dates, but no times.
    Crew on site: {starts: install, precision: day}
    Supply energised: {starts: energise}
