# Requests on the file server of Tidewater Supply, an invented wholesaler.
setup: |
  mkdir -p billing_logs gateway_logs search_logs spring_reports winter_reports uploads drafts archive config scripts
  log() { for n in $(seq "$2"); do echo "INFO request $n served"; done >"$1"
    for n in $(seq "$3"); do echo "ERROR request $n failed"; done >>"$1"
    for n in $(seq "$4"); do echo "WARNING request $n was slow"; done >>"$1"; }
  log billing_logs/monday.log 12 3 5;  log billing_logs/tuesday.log 9 4 1
  log gateway_logs/monday.log 20 6 2;  log gateway_logs/tuesday.log 14 5 7; log gateway_logs/friday.log 4 2 3
  log search_logs/monday.log 7 2 9
  for name in north south east; do seq 8 >spring_reports/$name.csv; done
  for name in north south east west coast; do seq 11 >winter_reports/$name.csv; done
  echo checked >spring_reports/notes.txt
  for name in scan photo label receipt; do echo $name >uploads/$name.tmp; done; echo signed >uploads/contract.pdf
  for name in memo offer; do echo $name >drafts/$name.tmp; done; echo "Dear customer" >drafts/letter.txt
  printf 'host=alder\nport=8080\n' >config/billing.conf
  printf 'host=alder\nport=9090\nretries=4\n' >config/gateway.conf
  printf 'host=rowan\nport=7070\nretries=2\ncache=on\n' >config/search.conf
  for name in backup deploy cleanup; do echo "echo $name" >scripts/$name.sh; done
  printf '%s\n' 'Oak Deli' 'Harbor Foods' 'Maple Hotels' 'Oak Deli' 'Summit Coffee' 'Harbor Foods' >customers.txt
  printf '%s\n' Freightline 'Alder Mills' 'Rowan Dairy' >suppliers.txt
  printf '%s\n' 'order tape' 'call the carrier' >reminders.txt
tasks:
  # Reads
  - instruction: How many lines in the billing_logs directory contain the word ERROR?
    command: cat billing_logs/* | grep -c ERROR
    answer: 7
  - instruction: Count the lines with the word WARNING in the gateway_logs directory.
    command: cat gateway_logs/* | grep -c WARNING
    answer: 12
  - instruction: How many files are there in the winter_reports directory?
    command: find winter_reports -type f | wc -l
    answer: 5
  - instruction: How many .csv files are in the directory spring_reports?
    command: find spring_reports -name '*.csv' | wc -l
    answer: 3
  - instruction: How many different names are listed in the file customers.txt?
    command: sort -u customers.txt | wc -l
    answer: 4
  - instruction: Which port is set in the file gateway.conf?
    command: grep port config/gateway.conf | cut -d= -f2
    answer: 9090
  - instruction: What is the total number of lines in the search_logs directory?
    command: cat search_logs/* | wc -l
    answer: 18
  - instruction: What is the last line of the file suppliers.txt?
    command: tail -n 1 suppliers.txt
    answer: Rowan Dairy
  # Changes
  - instruction: Delete the .tmp files in the uploads directory.
    command: rm uploads/*.tmp
  - instruction: Remove the directory search_logs with everything in it.
    command: rm -r search_logs
  - instruction: Please delete the file reminders.txt.
    command: rm reminders.txt
  - instruction: Empty the drafts directory, but keep the directory itself.
    command: rm drafts/*
  - instruction: Move the winter_reports directory into archive.
    command: mv winter_reports archive/
  - instruction: Rename the file suppliers.txt to vendors.txt.
    command: mv suppliers.txt vendors.txt
  - instruction: Copy the file customers.txt to mailing.txt.
    command: cp customers.txt mailing.txt
  - instruction: Set the permissions of the file deploy.sh to 750.
    command: chmod 750 scripts/deploy.sh
  - instruction: Change the permissions of the file billing.conf to 600.
    command: chmod 600 config/billing.conf
  - instruction: Create a directory named invoices in the home folder.
    command: mkdir invoices
  - instruction: Replace alder with hazel in the file gateway.conf.
    command: sed -i 's/alder/hazel/' config/gateway.conf
  - instruction: Append the line "book the van" to the file reminders.txt.
    command: echo "book the van" >> reminders.txt
  - instruction: Sort the lines of the file customers.txt in place, and remove any repeats.
    command: sort -u -o customers.txt customers.txt
  - instruction: Can you delete the file friday.log from the gateway_logs directory?
    command: rm gateway_logs/friday.log
