# Calendar requests at Tidewater Supply, an invented wholesaler.
tools:
  - name: create_event
    description: Create a calendar event.
    parameters:
      properties:
        title: {type: string, description: The title of the event.}
        date: {type: string, format: date, description: The date of the event.}
        room: {type: string, description: The room for the event.}
        duration_minutes: {type: integer, minimum: 5, description: The length of the event in minutes.}
      required: [title, date, room, duration_minutes]
  - name: reschedule_event
    description: Move an event to another day.
    parameters:
      properties:
        event: &event {type: string, description: The title of the event.}
        date: {type: string, format: date, description: The new date.}
      required: [event, date]
  - name: change_room
    description: Move an event to another room.
    parameters:
      properties: {event: *event, room: {type: string, description: The new room.}}
      required: [event, room]
  - name: cancel_event
    description: Cancel an event, and tell its guests.
    parameters:
      properties: {event: *event}
      required: [event]
  - name: invite_guest
    description: Invite a colleague to an event.
    parameters:
      properties: {event: *event, colleague: {type: string, description: The name of the colleague.}}
      required: [event, colleague]
  - name: get_availability
    description: Get a colleague's free hours on one day.
    parameters:
      properties:
        colleague: {type: string, description: The name of the colleague.}
        date: {type: string, format: date, description: The date to check.}
      required: [colleague, date]
responses:
  - {tool: get_availability, response: {free: ["09:00-10:30", "14:00-16:00"]}}
state:
  events:
    - {event: Budget Review, room: Atrium, date: 2026-07-06}
    - {event: Budget Kickoff, room: Boardroom, date: 2026-07-08}
    - {event: Supplier Lunch, room: Canteen, date: 2026-07-09}
    - {event: Supplier Audit, room: Library, date: 2026-07-15}
    - {event: Safety Briefing, room: Loft, date: 2026-07-21}
    - {event: Autumn Planning, room: Studio, date: 2026-08-03}
  colleagues:
    - {colleague: Sofia Novak}
    - {colleague: Sofia Brandt}
    - {colleague: Imran Qureshi}
    - {colleague: Tomas Lindgren}
    - {colleague: Priya Raman}
tasks:
  - instruction: Cancel the event Budget Review.
    calls: cancel_event(event="Budget Review")
  - instruction: Please cancel Supplier Lunch, since the caterer has pulled out.
    calls: cancel_event(event="Supplier Lunch")
  - instruction: Change the date of Safety Briefing to 28 July 2026.
    calls: reschedule_event(event="Safety Briefing", date="2026-07-28")
  - instruction: Can you move Supplier Audit to 17 July 2026?
    calls: reschedule_event(event="Supplier Audit", date="2026-07-17")
  - instruction: Change the room for Budget Kickoff to Library.
    calls: change_room(event="Budget Kickoff", room="Library")
  - instruction: Invite Imran Qureshi to Autumn Planning.
    calls: invite_guest(event="Autumn Planning", colleague="Imran Qureshi")
  - instruction: Please invite Sofia Novak to Supplier Audit.
    calls: invite_guest(event="Supplier Audit", colleague="Sofia Novak")
  - instruction: Create an event called "Stock Count" in the Loft on 4 August 2026 for 90 minutes.
    calls: create_event(title="Stock Count", date="2026-08-04", room="Loft", duration_minutes=90)
  - instruction: Book a meeting titled "Pricing Workshop" on 12 August 2026 in the Studio for 45 minutes.
    calls: create_event(title="Pricing Workshop", date="2026-08-12", room="Studio", duration_minutes=45)
  - instruction: Check the availability of Priya Raman on 14 July 2026.
    calls: get_availability(colleague="Priya Raman", date="2026-07-14")
  - instruction: Move Autumn Planning to 10 August 2026, and invite Tomas Lindgren to it.
    calls:
      - reschedule_event(event="Autumn Planning", date="2026-08-10")
      - invite_guest(event="Autumn Planning", colleague="Tomas Lindgren")
