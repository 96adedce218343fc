// A build puts its feature here.
